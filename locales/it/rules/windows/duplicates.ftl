windows_duplicate_icd = sono registrate due copie di { $icd }, quindi i programmi elencano due volte ogni suo dispositivo
windows_duplicate_to_keep = { $path } elenca gli stessi dispositivi ed è la copia da tenere
