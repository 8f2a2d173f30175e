slowness_listing = il tempo è scaduto mentre era ancora in corso l'elenco dei dispositivi da parte di { $names }
slowness_device = il tempo è scaduto mentre il runtime stava ancora lavorando su { $device }
slowness_allow_more_time = il computer potrebbe essere solo lento o occupato: concedi più tempo con --timeout. Se il tempo non basta mai, il runtime è in un ciclo infinito
