"""The claims of the two papers. Every module of each subpackage is loaded, and declares its own."""

PAPERS = {
    "dropout": "Mianjy and Arora, On Dropout and Nuclear Norm Regularization",
    "spwnn": (
        "Li, Chen, Yang and Luo, Efficiency Calibration of Implicit Regularization in Deep Networks "
        "via Self-paced Curriculum-Driven Singular Value Selection"
    ),
}
