db_os_unknown = sistema operativo { $typed } sconosciuto; scrivilo nella forma ubuntu:24.04, con uno di questi: { $known }
db_os_other = questa distribuzione
db_os_release_unknown = { $distribution } non ha una versione { $release }
db_os_derivative_release_unknown = cldoctor non conosce la versione { $release } di questa distribuzione; la più recente che conosce è { $newest }

db_needs_range = una versione dalla { $min } in poi ma precedente alla { $below }
db_needs_min = la versione { $min } o successiva
db_needs_below = una versione precedente alla { $below }
db_needs_any = una versione qualsiasi
db_needs_range_and_module = una versione dalla { $min } in poi ma precedente alla { $below }, con il modulo { $module }
db_needs_min_and_module = la versione { $min } o successiva con il modulo { $module }
db_needs_below_and_module = una versione precedente alla { $below } con il modulo { $module }
db_needs_any_and_module = una versione qualsiasi con il modulo { $module }
