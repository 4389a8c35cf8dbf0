"""The names of the representation measures and of their nulls."""

MEASURES = (
    "disentanglement",
    "completeness",
    "lime_global",
    "shap_global",
    "informativeness",
    "mig",
)
SUFFIXES = ("", "_rotated", "_rotated_sd", "_shuffled", "_shuffled_sd", "_excess", "_p")
BASELINE = "informativeness_baseline"
NAMES = (*(measure + suffix for measure in MEASURES for suffix in SUFFIXES), BASELINE)

# The dimension × factor matrix that each measure scores.
MATRIX_OF = {
    "disentanglement": "importance",
    "completeness": "importance",
    "lime_global": "lime",
    "shap_global": "shap",
    "mig": "mutual_information",
}
