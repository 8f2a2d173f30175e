policies_seccomp_kills = un filtro seccomp termina questo processo a causa di una chiamata di sistema del runtime
policies_relax_seccomp = consenti la chiamata in SystemCallFilter= del servizio o nel profilo seccomp del container; il log di audit del kernel ne indica il numero
policies_has_seccomp = questo processo è soggetto a un filtro seccomp, che potrebbe rifiutare una chiamata del runtime
policies_no_new_code = questo processo non ha il permesso di eseguire il codice che ha appena compilato, e probabilmente la causa è questa
policies_new_code_error = impossibile rendere eseguibile la memoria scritta: { $error }
policies_allow_new_code = disattiva MemoryDenyWriteExecute= nell'unità del servizio, oppure consenti execmem nella policy di SELinux
