# The shipped model, adapted to your own questions: hf-tabqa train recipes/finetune.yaml --questions FILE
model: default
benchmarks: none
question_repeats: 2
held_out_share: 0.2
synthetic_questions: 200 # so that it keeps the kinds of question that yours lack
min_probability: 1.0e-6 # the retriever is not trained, so it must also pass cells that your words do not name

output_dir: runs/finetuned
num_train_epochs: 3
per_device_train_batch_size: 8
learning_rate: 1.0e-4
warmup_steps: 0.1
generation_weight: 0.9
logging_steps: 20
save_strategy: epoch
save_total_limit: 1
