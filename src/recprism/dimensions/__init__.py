"""A trained model's dimensions: their values, their meaning, and what moving them does."""
