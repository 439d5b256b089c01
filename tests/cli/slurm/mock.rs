//! Stand-ins for `sbatch`, `squeue` and `scontrol`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::program::{Output, Sandbox};

/// Programs that note their calls, and that are the only ones on `PATH`. The file `room` holds the
/// number of tasks that may still be submitted, and `queueNAME` the queue of the cluster NAME.
pub struct Mock(pub Sandbox);

impl Mock {
    pub fn new(sandbox: Sandbox, settings: &str) -> Self {
        let sbatch = r#"tasks=1; read -r room < room
            for word; do case $word in --array=*-*)
                range=${word#*=}; range=${range%\%*}; tasks=$((${range##*[-,]} - ${range%%[-,]*} + 1))
            esac; done
            [ $tasks -le $room ] || { echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; exit 1; }
            echo $((room - tasks)) > room
            read -r id < ids; echo $((id + 1)) > ids
            [ $id != "$FAILING_JOB" ] || { echo 'sbatch: error: over quota' >&2; exit 1; }
            printf '%s\0' "$@" > job$id; echo "$id;cluster"
            echo "${SLURM_CLUSTERS-$SBATCH_CLUSTERS}" > cluster$id"#;
        let squeue = r#"while read -r line; do echo "$line"; done < "queue$SLURM_CLUSTERS""#;
        let scontrol = format!("echo '{settings}'");
        for (name, text) in [("sbatch", sbatch), ("squeue", squeue), ("scontrol", &scontrol)] {
            sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{text}\n"));
            let executable = fs::Permissions::from_mode(0o755);
            fs::set_permissions(sandbox.path("bin").join(name), executable).unwrap();
        }
        sandbox.write("ids", "1\n");
        sandbox.write("queue", "");
        sandbox.write("room", "1000\n");
        Self(sandbox)
    }

    pub fn submit_with(&self, arguments: &str, variable: (&str, &str)) -> Output {
        let mut command = self.0.command(&format!("submit {arguments}"));
        command.env_remove("SLURM_CLUSTERS").env_remove("SBATCH_CLUSTERS");
        command.env("PATH", self.0.path("bin")).envs([variable]).output().unwrap().into()
    }

    pub fn submit(&self, flags: &str) -> Output {
        self.submit_with(
            &format!("--corpus boards.csv -s bfs --out out {flags}"),
            ("FAILING_JOB", ""),
        )
    }

    pub fn arguments(&self, id: u32) -> Vec<String> {
        self.0.read(&format!("job{id}")).split_terminator('\0').map(String::from).collect()
    }

    pub fn option(&self, id: u32, name: &str) -> Option<String> {
        let prefix = format!("--{name}=");
        self.arguments(id).iter().rev().find_map(|it| it.strip_prefix(&prefix).map(String::from))
    }

    /// Runs one task of a job as Slurm would, from another folder.
    pub fn run(&self, id: u32, task: u32) {
        let script = self.arguments(id).into_iter().skip_while(|word| word.starts_with("--"));
        let mut sh = Command::new("sh");
        sh.args(script)
            .current_dir(self.0.path("bin"))
            .env("SLURM_ARRAY_TASK_ID", task.to_string());
        let output = sh.output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub fn enqueue(&self, tasks: &[(u32, &str)]) {
        let line = |&(id, task)| format!("{id} {task} {}\n", self.option(id, "job-name").unwrap());
        self.0.write(
            "queue",
            "77 1 other work\n".to_owned() + &String::from_iter(tasks.iter().map(line)),
        );
    }
}
