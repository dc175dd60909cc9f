# What `hf-tabqa onto train` does without a recipe. Copy it, change it, and give it as --recipe.
backbone: sentence-transformers/all-MiniLM-L6-v2
valid_share: 0.1
test_share: 0

post_training_steps: 0
pooled_vectors: false
all_layers: false

clues: [names, descriptions, votes, analogies, graph]
shortlist: 200
folds: 20
negatives: 4
hard_negatives: 40
vector_dropout: 0.2
max_hierarchy_triples: 30000
max_relation_triples: 6000

task_weights: equal
learning_rate: 3.0e-3
weight_decay: 0.05
per_device_train_batch_size: 64
num_train_epochs: 6
min_steps: 120
