"""Every format and the session protocol on binary127, in plain Python, from the manual alone.

It is for reading, and for checking a port. Each module uses only those before it: notation, group, namespace, layouts,
cells, scheme, decoder and multiset; and for sessions ids, nodes, messages, and then server and client. A failed
assertion refuses a file or a peer. No limits are kept, so give it no stranger's bytes.
"""
