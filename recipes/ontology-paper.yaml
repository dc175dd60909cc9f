# MSV-KRL as published, with FLAN-T5 in BERT-base's place: hf-tabqa onto train ONTOLOGY --recipe THIS_FILE
backbone: google/flan-t5-small
backbone_revision: 0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
valid_share: 0.1
test_share: 0.2

post_training_steps: 1000 # the paper's figure was not available
post_training_share: 0
pooled_vectors: true
all_layers: true

clues: none
negatives: 1
hard_negatives: 0
vector_dropout: 0
max_hierarchy_triples: 1000000
max_relation_triples: 1000000

task_weights: slaw
learning_rate: 1.0e-3
lr_scheduler_type: constant
weight_decay: 0
per_device_train_batch_size: 512
num_train_epochs: 60
