"""Source text into blocks, sentences and words, with exact offsets. It knows nothing of models or editors."""
