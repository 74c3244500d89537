import re
import sys

import numpy as np
import pytest
from matplotlib.image import imread
from support import MPIEXEC, ROOT, run

import vicinal

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def recording():
    """Channel 0 drives channel 1 after one sample."""
    channels = np.random.default_rng(0).standard_normal((400, 2))
    channels[1:, 1] += channels[:-1, 0]
    return channels


@pytest.mark.thorough
def test_the_worked_example_finds_the_simulated_delay(tmp_path):
    output = run(sys.executable, EXAMPLES / "transfer_entropy_delays.py", cwd=tmp_path).stdout
    assert re.match(r"strongest at delay 5: .* p = 0\.002", output)
    assert imread(tmp_path / "delays.png").std() > 0


def test_the_worked_example_reads_a_recording(tmp_path, recording):
    np.savetxt(tmp_path / "mine.csv", recording, delimiter=",", header="a,b", comments="")
    example = EXAMPLES / "transfer_entropy_delays.py"
    output = run(sys.executable, example, "mine.csv", "--surrogates=19", cwd=tmp_path).stdout
    assert output.startswith("strongest at delay 1:")


def test_the_slurm_script_with_mpiexec_for_srun(tmp_path, recording):
    np.save(tmp_path / "recording.npy", recording)
    srun = f'srun() {{ shift; {" ".join(MPIEXEC)} "$@"; }}; source network.slurm'
    arguments = "sbatch", tmp_path / "recording.npy", "--max-lag=2"
    output = run("bash", "-c", srun, *arguments, cwd=EXAMPLES, VICINAL_DEVICE="cpu").stdout
    network = vicinal.infer_network(recording, max_lag=2)
    assert output == f"{network}\n"
    assert "0 -> 1 at lag 1" in output
    assert vicinal.load(tmp_path / "recording.network.json") == network


def test_the_slurm_script_stops_where_srun_has_no_default_mpi(tmp_path, recording):
    """Such an srun starts tasks that MPI takes for programs of their own. This is one of them."""
    np.save(tmp_path / "recording.npy", recording)
    srun = 'srun() { shift; SLURM_STEP_NUM_TASKS=8 "$@"; }; source network.slurm'
    arguments = "sbatch", tmp_path / "recording.npy", "--max-lag=2"
    done = run("bash", "-c", srun, *arguments, cwd=EXAMPLES, check=False, VICINAL_DEVICE="cpu")
    assert done.returncode != 0
    assert "--mpi=" in done.stderr
    assert done.stdout == ""


def test_the_mpi_example_stops_if_every_rank_runs_main(tmp_path, recording):
    np.save(tmp_path / "recording.npy", recording)
    done = run(
        *MPIEXEC, "python", EXAMPLES / "network_mpi.py", "recording.npy", cwd=tmp_path, check=False
    )
    assert done.returncode != 0
    assert "python -m mpi4py.futures" in done.stderr


def test_from_epochs_to_a_picture(tmp_path):
    output = run(sys.executable, EXAMPLES / "mne_network.py", cwd=tmp_path).stdout
    assert output.startswith("kept 27 of 30 epochs")
    assert re.findall(r"\w+ -> \w+ at lag \d", output) == ["Fz -> Cz at lag 2", "Cz -> Pz at lag 1"]
    assert imread(tmp_path / "network.png").std() > 0
