"""Scripts that derive the prosody tables."""
