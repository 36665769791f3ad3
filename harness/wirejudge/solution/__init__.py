"""Learning from the staff's solution what a server should send: recordings, drawn games and their corpus."""
