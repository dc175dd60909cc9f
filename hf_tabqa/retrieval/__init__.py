"""Question and document in, the operands worth showing the model out."""
