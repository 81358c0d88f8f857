"""The generation service: from a request to finished poems."""
