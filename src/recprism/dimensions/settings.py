"""The `steering` block of a study."""

from pydantic import Field, NonNegativeInt

from recprism.settings import Settings


class SteeringSettings(Settings):
    users: int = Field(800, ge=10, le=20_000)
    """Users on whom the controls are chosen. They are measured on as many others."""
    rotations: NonNegativeInt = 3
    """Sets of random axes behind `steering_rotated`."""
