"""Li, Chen, Yang and Luo on the self-paced weighted nuclear norm."""
