"""Classical verse in modern Chinese or English, by a phrase-based model of its own."""
