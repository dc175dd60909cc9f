# The model in hf_tabqa/pretrained/, which is a copy of <output_dir>/difference. It continues joint.yaml.
model: runs/joint/difference
benchmarks: finqa, tatqa, hitab
questions: recipes/written
held_out_share: 0.05
synthetic_questions: 8000
crowded_share: 0.06
save_difference: true

refit_retriever: true
word_encoder: sentence-transformers/all-MiniLM-L6-v2
retriever_folds: 2
min_probability: 0.002

output_dir: runs/default
seed: 44
num_train_epochs: 2
per_device_train_batch_size: 32
learning_rate: 4.0e-4
warmup_steps: 60
weight_decay: 0.01
word_dropout: 0.04

logging_steps: 50
save_strategy: steps
save_steps: 200
save_total_limit: 2
