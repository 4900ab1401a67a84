"""A proof that the kernel has accepted, as chains of equations and inequalities with their reasons.

Nothing here decides a verdict. A line that is no theorem of the proof is shown only if the normal form or z3
confirms it from those theorems.
"""
