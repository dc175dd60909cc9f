# One process for each GPU. With --use_cpu true after the recipe, the processes share the CPU.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
mixed_precision: "no" # the trainer picks bfloat16 where it is fast
