db_os_unknown = { $typed } 운영 체제를 알지 못합니다. 다음 중 하나를 골라 ubuntu:24.04 형식으로 입력하세요: { $known }
db_os_other = 이 배포판
db_os_release_unknown = { $distribution }에는 { $release } 릴리스가 없습니다
db_os_derivative_release_unknown = cldoctor는 이 배포판의 { $release } 릴리스를 알지 못합니다. 알고 있는 최신 릴리스는 { $newest }입니다

db_needs_range = 버전 { $min } 이상 { $below } 미만
db_needs_min = 버전 { $min } 이상
db_needs_below = 버전 { $below } 미만
db_needs_any = 버전 무관
db_needs_range_and_module = 버전 { $min } 이상 { $below } 미만의 { $module } 모듈
db_needs_min_and_module = 버전 { $min } 이상의 { $module } 모듈
db_needs_below_and_module = 버전 { $below } 미만의 { $module } 모듈
db_needs_any_and_module = 버전과 관계없이 { $module } 모듈
