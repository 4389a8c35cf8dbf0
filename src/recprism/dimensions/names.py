"""The names of the steering measures."""

STEERING_NAMES = ("steering", "steering_rotated", "steering_ceiling")
