"""Stage II: setting a draft in lines, and giving it the words that a poet would use."""
