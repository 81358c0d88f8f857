"""The rhyme service: checking meter, and looking up characters, rhymes and tunes."""
