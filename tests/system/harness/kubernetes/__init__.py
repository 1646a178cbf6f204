"""Kubernetes's own control plane on loopback, and a stand-in for a node. The node needs root."""
