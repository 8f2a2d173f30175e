reproduction_not_tried = 기본 제한과 깨끗한 환경에서는 시험해 볼 수 없었습니다: { $why }
reproduction_check_again = 무엇이든 바꾸기 전에 다시 검사하세요
reproduction_hard_limits = 이 프로세스에 적용된 { $limits }이 원인일 수 있지만, 프로세스가 스스로 해제할 수 없습니다
reproduction_check_without_limits = 무엇이든 바꾸기 전에 { $limits } 없이, 또는 sudo로 다시 검사하세요
