reproduction_not_tried = не удалось повторить проверку со стандартными ограничениями и чистым окружением: { $why }
reproduction_check_again = прежде чем что-либо менять, повторите проверку
reproduction_hard_limits = возможная причина — { $limits }; этот процесс не может снять такие ограничения
reproduction_check_without_limits = прежде чем что-либо менять, повторите проверку, сняв { $limits }, или выполните её с sudo
