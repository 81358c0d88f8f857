"""The polishing service: substitutes, rewriting and mending."""
