exits_crashes_every_program = { $name } manda in crash, alla chiusura, i programmi che usano OpenCL
exits_hangs_every_program = { $name } impedisce di terminare ai programmi che usano OpenCL
exits_crashes_some_programs = { $name } ha mandato in crash un programma che terminava senza rilasciare il suo contesto
exits_hangs_some_programs = { $name } ha impedito di terminare a un programma che non aveva rilasciato il suo contesto
exits_ending = a lavoro finito, { $ending }
exits_release_first = aggiorna il runtime; nel frattempo fai rilasciare ai programmi ciò che hanno creato: nella prova questo ha evitato il problema
exits_update_runtime = aggiorna questo runtime o provane un altro
