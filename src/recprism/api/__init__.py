"""What `import recprism` offers: the stages, in memory and in the user's own ids."""
