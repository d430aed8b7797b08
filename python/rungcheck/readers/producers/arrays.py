"""A NumPy `.npy` array of one task's outcomes: a row a trial, and a column a policy."""

from io import BytesIO

import numpy as np

from rungcheck.readers.files import File
from rungcheck.readers.names import UNNAMED
from rungcheck.readers.options import Options
from rungcheck.readers.rows import NotResultsError, Part, Row, refusal
from rungcheck.readers.trials import packed


def parts(file: File, _: Options) -> list[Part]:
    """The policies are named by their columns' numbers, from 0."""
    try:
        array = np.load(BytesIO(file.data()), allow_pickle=False)
    except Exception as error:  # NumPy parses the header as Python, which can fail in many ways
        if "pickle" in str(error):
            raise NotResultsError(f"{file.label}: holds Python objects, not outcomes") from None
        raise refusal(file.label, None, "the array is damaged; copy it again") from None
    if (
        array.ndim not in (1, 2)
        or array.dtype.kind not in "biuf"
        or not np.isin(array, (0, 1)).all()
    ):
        raise NotResultsError(
            f"{file.label}: is not an array of outcomes; give only 0 and 1, with a row a trial and "
            "a column a policy"
        )
    if array.ndim == 2 and array.shape[1] > max(array.shape[0], 2):
        cause = "has more columns than rows; give a row a trial and a column a policy"
        raise refusal(file.label, None, cause)
    rows = []
    for number, column in enumerate(array.T if array.ndim == 2 else [array]):
        log = (column.astype(np.uint8) + ord("0")).tobytes().decode()
        task = packed(UNNAMED, log.count("1"), len(log), log, ids=range(len(log)) or None)
        rows.append(Row(UNNAMED, task, str(number) if array.ndim == 2 else None))
    return [Part(file.label, "an array, a row a trial of one task", rows, named_by_path=True)]
