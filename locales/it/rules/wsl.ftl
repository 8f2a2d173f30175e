wsl_node_missing = { $node }, con cui WSL2 accede alle GPU di Windows, non esiste
wsl_update_in_windows = in Windows, aggiorna il driver grafico e WSL, poi riavvia WSL; non installare mai qui un driver del kernel Linux
wsl_gpu_unconfirmed = il runtime non trova la GPU { $gpu }, che potrebbe essere spenta, rimossa, oppure troppo vecchia o troppo nuova per questo runtime
wsl_update_both = se Windows ha davvero quella GPU, aggiorna il suo driver grafico in Windows e il runtime qui, poi controlla con --require gpu
