# google/flan-t5-base on two GPUs with DDP. It has not been run on a GPU.
#   accelerate launch --config_file recipes/accelerate/ddp.yaml -m hf_tabqa train recipes/gpu/flan-t5-base.yaml
backbone: google/flan-t5-base
decoder_layers: 4
benchmarks: finqa, tatqa, hitab
questions: recipes/written
question_repeats: 2
held_out_share: 0.05
synthetic_questions: 40000
crowded_share: 0.06

word_encoder: sentence-transformers/all-MiniLM-L6-v2
min_probability: 0.003
most_candidates: 20

output_dir: runs/flan-t5-base
num_train_epochs: 10
per_device_train_batch_size: 32
learning_rate: 3.0e-4
warmup_steps: 0.03
weight_decay: 0.01
ddp_timeout: 7200 # the other processes wait while the first fits the retriever

logging_steps: 100
save_strategy: epoch
save_total_limit: 2
