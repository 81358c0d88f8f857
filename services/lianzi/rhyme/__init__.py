"""The rhyme service: checking meter, and looking up characters, words, rhymes and tunes."""
