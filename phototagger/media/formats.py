"""The file names that count as photos and sidecars. Suffixes are in lower case, with the dot."""

JPEG_SUFFIXES = frozenset({".jpg", ".jpeg", ".mpo"})
RAW_SUFFIXES = frozenset({
    ".3fr", ".arq", ".arw", ".bay", ".bmq", ".cap", ".cine", ".cr2", ".cr3", ".crw", ".cs1", ".dc2", ".dcr",
    ".dcs", ".dng", ".drf", ".erf", ".fff", ".gpr", ".ia", ".iiq", ".k25", ".kc2", ".kdc", ".mdc", ".mef",
    ".mos", ".mrw", ".nef", ".nrw", ".orf", ".ori", ".pef", ".ptx", ".pxn", ".qtk", ".raf", ".raw", ".rdc",
    ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".sti", ".x3f",
})  # fmt: skip
EMBEDDABLE_SUFFIXES = JPEG_SUFFIXES | {".png", ".tif", ".tiff", ".dng"}
PHOTO_SUFFIXES = (
    EMBEDDABLE_SUFFIXES | RAW_SUFFIXES | {".webp", ".gif", ".avif", ".heic", ".heif", ".hif", ".jxl"}
)
SIDECAR_SUFFIX = ".xmp"
