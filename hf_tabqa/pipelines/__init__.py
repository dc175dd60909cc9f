"""What users call: answer questions, predict and score a benchmark."""
