# FLAN-T5-base on HiTab alone, in about 30 minutes of one core: the teacher in benchmarks/continuing.py.
backbone: google/flan-t5-base
decoder_layers: 2
benchmarks: hitab

word_encoder: sentence-transformers/all-MiniLM-L6-v2
retriever_epochs: 4
retriever_folds: 2
min_probability: 0.003
most_candidates: 20

output_dir: runs/teacher
seed: 42
num_train_epochs: 1
per_device_train_batch_size: 16
learning_rate: 3.0e-4
warmup_steps: 25
weight_decay: 0.01
word_dropout: 0
generation_weight: 1

logging_steps: 25
save_strategy: steps
save_steps: 100
save_total_limit: 1
