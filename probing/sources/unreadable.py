"""Saying what a file is when no reader takes it."""

import re

from probing.sources.io.archive import TORCH_ZIP
from probing.sources.io.files import HEAD_BYTES, File
from probing_data.errors import InputError


class MissingPartError(InputError):
    """The file is one part of a model, and sound as far as that goes."""


EXPECTED = (
    "Expected word vectors as word2vec, fastText or GloVe write them: "
    "on each line a word, then its numbers."
)
_BOM = rb"(\xef\xbb\xbf)?"
_SAVE_MATRIX = "Export the matrix with `numpy.save('vectors.npy', matrix)`, and add its word list."
_REPACK = "Unpack it, or pack it as zip, tar, gzip, bzip2, xz or zstd."
_PICKLE = rb"(\x80[\x02-\x05]|\(dp\d+\n|\(lp\d+\n|ccopy_reg\n)"
_ONNX = rb"\x08[\x03-\x20][\x12\x1a\x22\x28\x32\x3a\x42]"
_EARLY_TORCH = rb"\x80.(\x95.{8})?\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19"  # before 1.6
_SAFETENSORS = rb".{4}\0{4}\{\s*\""
_WEIGHTS = b"|".join((TORCH_ZIP, _EARLY_TORCH, _SAFETENSORS))

# The start of a file, what that makes it, and the remedy.
PARTS = (
    (
        _WEIGHTS,
        "holds only a model's weights",
        "Give the whole model, as a folder or an archive: AllenNLP's model.tar.gz, or a "
        "transformers folder with its config.json and tokenizer. Weights alone can then be added "
        "as a checkpoint. A LoRA adapter needs its adapter_config.json.",
    ),
    (
        rb"\x93NUMPY(?![^\n]*'\|O')",
        "is an array, but not a matrix of numbers with one row a word",
        _SAVE_MATRIX,
    ),
    (
        _ONNX,
        "is an ONNX model without its tokenizer",
        "Give it together with its tokenizer.json, in one folder or archive.",
    ),
)
OTHERS = (
    (_BOM + rb"\s*\Z", "is empty", "Export or download the vectors again."),
    (_BOM + rb"\s*\d+ \d+\s*\Z", "has a header but no rows", "It was cut short; get a new copy."),
    (rb"%PDF-", "is a PDF document", EXPECTED),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "is a picture", EXPECTED),
    (
        rb"(?i)" + _BOM + rb"\s*<(!doctype html|html|head|\?xml)",
        "is a web page",
        "The download probably saved an error page; download the file again.",
    ),
    (
        rb"version https://git-lfs",
        "is a Git LFS pointer, not the file itself",
        "Run `git lfs pull` and use the file that it fetches.",
    ),
    (
        _PICKLE + rb".{0,80}gensim\.models\.keyedvectors",
        "is a gensim pickle, which is never opened because a pickle can run code",
        "Export it with `gensim.models.KeyedVectors.load(PATH).save_word2vec_format('out.vec')`.",
    ),
    (
        _PICKLE + rb".{0,80}gensim\.",
        "is a gensim pickle, which is never opened because a pickle can run code",
        "Export it with `m = gensim.utils.SaveLoad.load(PATH); "
        "getattr(m, 'wv', m).save_word2vec_format('out.vec')`.",
    ),
    (
        _PICKLE,
        "is a Python pickle, which is never opened because a pickle can run code",
        f"{_SAVE_MATRIX} From gensim, use `save_word2vec_format('out.vec')`.",
    ),
    (
        rb"\x93NUMPY",
        "holds pickled objects, which are never opened because a pickle can run code",
        "Save numbers as a matrix of floats, and words as `numpy.array(words, dtype=str)`.",
    ),
    (rb"\x89HDF\r\n", "is an HDF5 file, which Linspector does not read", _SAVE_MATRIX),
    (rb"MATLAB \d", "is a MATLAB file, which Linspector does not read", _SAVE_MATRIX),
    (rb"PAR1|ARROW1", "is a Parquet or Arrow table, which Linspector does not read", _SAVE_MATRIX),
    (
        rb"SQLite format 3",
        "is an SQLite database, such as a Magnitude file",
        "Use the vector file that it was converted from.",
    ),
    (rb"GGUF", "is a GGUF model", "Use the transformers model that it was converted from."),
    (rb"7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18", "is packed with 7-Zip, RAR or LZ4", _REPACK),
    (
        _BOM + rb"\s*[\[{]\s*[\"\[{]",
        "is a JSON file",
        "If it maps words to vectors, probe it in Python with "
        "`probing.probe(json.load(open(PATH)), language=…)`. Otherwise give the whole model.",
    ),
    (
        rb"([^\0]\0){16}|(\0[^\0]){16}",
        "is UTF-16 text without a byte-order mark",
        "Convert it with `iconv -f UTF-16LE -t UTF-8`.",
    ),
    (
        rb"[^\n\r\0]*\d ?\r[^\n\r\0]+\d ?\r[^\n]",
        "ends its lines with a carriage return alone",
        r"Convert it with `tr '\r' '\n'`.",
    ),
    (
        rb"(?>[^\n]{0,1000}\n){0,100}+[^\n]{%d}" % (HEAD_BYTES - 100_100),
        f"has a line longer than the limit of {HEAD_BYTES >> 20} MB",
        EXPECTED,
    ),
    (
        rb"([^\n\0]*+\n){0,5}[^\n\0]{0,200}(\d[.,]\d++[^\w\n\0]{1,6}){3}",
        "is a table whose rows are not one word and then only numbers such as -0.25",
        "Put the word first, and leave out other columns, such as the index that pandas adds.",
    ),
)


def is_onnx(file: File) -> bool:
    return bool(re.match(_ONNX, file.head))


def is_weights(file: File) -> bool:
    return bool(re.match(_WEIGHTS, file.head, re.DOTALL))


def recognised(file: File) -> InputError | None:
    for error, signatures in ((MissingPartError, PARTS), (InputError, OTHERS)):
        for signature, what, remedy in signatures:
            if re.match(signature, file.head, re.DOTALL):
                return error(f"{file.name} {what}. {remedy}")
    return None


def refusal(file: File) -> InputError:
    unknown = f"{file.name} is in no format that Linspector reads. {EXPECTED}"
    return recognised(file) or InputError(unknown)
