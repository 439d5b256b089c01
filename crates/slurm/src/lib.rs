//! Sends the shards of an npuz experiment to a Slurm cluster.
