packages_removal_breaks_dependents = удаление пакетов нарушило бы работу того, что зависит от { $names }

apt_would_change_others = apt изменил бы также { $names }
dpkg_interrupted = dpkg был прерван или работает сейчас
dpkg_half_installed = пакет { $name } установлен не до конца

rpm_database_unreadable = rpm не может прочитать свою базу данных: { $error }

zypper_answer_unreadable = не удалось прочитать ответ zypper

pacman_database_unreadable = не удалось прочитать базу данных pacman
pacman_lock_exists = файл { $path } существует, значит, pacman работает или был принудительно завершён
pacman_package_held = пакет { $name } зафиксирован параметром IgnorePkg в pacman.conf
pacman_conflict = пакет { $name } конфликтует с установленным пакетом { $rival }; сначала удалите { $rival }
