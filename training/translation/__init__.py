"""Training and scoring the in-house engine and the style models."""
