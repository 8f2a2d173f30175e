db_os_unknown = неизвестная ОС { $typed }; укажите её в виде ubuntu:24.04, выбрав одну из этих: { $known }
db_os_other = «другой дистрибутив»
db_os_release_unknown = у { $distribution } нет выпуска { $release }
db_os_derivative_release_unknown = cldoctor не знает выпуска { $release } этой системы; самый новый из известных ему — { $newest }

db_needs_range = версия не ниже { $min }, но ниже { $below }
db_needs_min = версия { $min } или новее
db_needs_below = версия ниже { $below }
db_needs_any = любая версия
db_needs_range_and_module = версия не ниже { $min }, но ниже { $below } с модулем типа { $module }
db_needs_min_and_module = версия { $min } или новее с модулем типа { $module }
db_needs_below_and_module = версия ниже { $below } с модулем типа { $module }
db_needs_any_and_module = любая версия с модулем типа { $module }
