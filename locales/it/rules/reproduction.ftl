reproduction_not_tried = non è stato possibile provare con i limiti predefiniti e un ambiente pulito: { $why }
reproduction_check_again = prima di modificare qualcosa, controlla di nuovo
reproduction_hard_limits = per questo processo è in vigore una restrizione che esso non può togliere e che potrebbe essere la causa: { $limits }
reproduction_check_without_limits = prima di modificare qualcosa, controlla di nuovo senza { $limits }, oppure con sudo
