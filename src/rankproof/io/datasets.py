"""Finds the public rating sets: in the user's folder, or by a download that is checked before it is kept."""

import hashlib
import logging
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pooch

from rankproof.errors import InputError
from rankproof.io.atomic import replacing

LARGEST_FILE = 100_000_000  # bytes; the largest official file has a quarter of that


@dataclass(frozen=True)
class Dataset:
    """A rating set. `sha256` is that of `file` inside the archive at `url`."""

    name: str
    title: str
    url: str
    file: str
    sha256: str
    ratings: int
    other_paths: tuple[str, ...] = ()


DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset(
            "ml-100k",
            "MovieLens 100K",
            "https://files.grouplens.org/datasets/movielens/ml-100k.zip",
            "u.data",
            "06416e597f82b7342361e41163890c81036900f418ad91315590814211dca490",
            100_000,
        ),
        Dataset(
            "filmtrust",
            "FilmTrust",
            "https://guoguibing.github.io/librec/datasets/filmtrust.zip",
            "ratings.txt",
            "241167424e24d588e8871d68641e94ead98d5b3a4f0db01ef3181a74ad35e7a1",
            35_497,
        ),
        Dataset(
            "ml-1m",
            "MovieLens 1M",
            "https://files.grouplens.org/datasets/movielens/ml-1m.zip",
            "ratings.dat",
            "506d64ca44484487c11dc2d9a28de5c54948213e6b96285e298afe28d6ea4e0f",
            1_000_209,
            other_paths=("ml-1m-partial/ratings.tsv",),
        ),
    )
}


class MissingDataset(InputError):
    """The user's folder holds no copy of a rating set."""


def locate(name: str, data_dir: Path | None = None) -> Path:
    """The ratings file of a set. Nothing is downloaded when `data_dir` is given."""
    dataset = DATASETS[name]
    cached = Path(pooch.os_cache("rankproof")) / dataset.name / dataset.file
    if data_dir is None:
        if not (cached.is_file() and digest(cached) == dataset.sha256):
            _download(dataset, cached)
        return cached
    if not data_dir.is_dir():
        raise InputError(f"--data-dir {data_dir} is not a folder")
    places = (f"{dataset.name}/{dataset.file}", dataset.file, *dataset.other_paths)
    for path in (data_dir / f"{place}{suffix}" for place in places for suffix in ("", ".gz")):
        if path.is_file():
            return path
    if (archive := data_dir / f"{dataset.name}.zip").is_file():
        _unpack(dataset, archive, cached, source=str(archive))
        return cached
    raise MissingDataset(
        f"{data_dir} holds no copy of {dataset.title}: expected {places[0]} or {archive.name}. "
        f"Fetch {dataset.url}, or leave out --data-dir to have it downloaded"
    )


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(dataset: Dataset, target: Path) -> None:
    pooch.get_logger().setLevel(logging.WARNING)  # it would advise pinning the archive; its content is pinned
    with tempfile.TemporaryDirectory() as folder:
        try:
            archive = pooch.retrieve(dataset.url, known_hash=None, fname="archive.zip", path=folder)
        except OSError as error:
            raise InputError(
                f"{dataset.title} could not be downloaded from {dataset.url} ({error}). "
                "Fetch it another way, and name its folder with --data-dir"
            ) from error
        _unpack(dataset, Path(archive), target, source=dataset.url)


def _unpack(dataset: Dataset, archive: Path, target: Path, *, source: str) -> None:
    try:
        with zipfile.ZipFile(archive) as opened:
            names = [name for name in opened.namelist() if PurePosixPath(name).name == dataset.file]
            if not names:
                raise InputError(f"{source} holds no file {dataset.file}")
            with opened.open(names[0]) as member:
                content = member.read(LARGEST_FILE)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source} is not a whole zip archive: {error}") from error
    if (found := hashlib.sha256(content).hexdigest()) != dataset.sha256:
        raise InputError(
            f"{dataset.file} in {source} has the SHA-256 {found}, not {dataset.sha256}, and was discarded. "
            "To use it anyway, unpack it yourself and name its folder with --data-dir"
        )
    with replacing(target) as temporary:
        temporary.write_bytes(content)
