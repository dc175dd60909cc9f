# The first stage of the default model: FinQA alone.
backbone: google/flan-t5-small
backbone_revision: 0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
decoder_layers: 2
synthetic_questions: 4000
save_difference: true

output_dir: runs/finqa
seed: 42
num_train_epochs: 12
per_device_train_batch_size: 16
learning_rate: 5.0e-4
warmup_steps: 200
weight_decay: 0.01
word_dropout: 0.1
generation_weight: 0.8

logging_steps: 200
eval_strategy: steps
eval_steps: 2000
save_strategy: epoch
save_total_limit: 2
