# The second stage of the default model: three benchmarks and synthetic questions. It continues finqa.yaml.
model: runs/finqa/difference
benchmarks: finqa, tatqa, hitab
synthetic_questions: 24000
crowded_share: 0.06
save_difference: true

refit_retriever: true
word_encoder: sentence-transformers/all-MiniLM-L6-v2
retriever_folds: 2
min_probability: 0.003
most_candidates: 20

output_dir: runs/joint
seed: 42
num_train_epochs: 2.6
per_device_train_batch_size: 24
learning_rate: 5.0e-4
warmup_steps: 100
weight_decay: 0.01
word_dropout: 0.06
generation_weight: 0.9

logging_steps: 100
save_strategy: steps
save_steps: 600
save_total_limit: 2
