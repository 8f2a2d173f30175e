pitfalls_empty_platforms = { $count ->
    [1] la piattaforma { $names } non ha dispositivi, e alcuni programmi si fermano davanti a una piattaforma vuota
   *[other] le piattaforme { $names } non hanno dispositivi, e alcuni programmi si fermano davanti a una piattaforma vuota
}
pitfalls_choose_platform = se il tuo lo fa, indicagli quale piattaforma usare; "cldoctor devices" le elenca
pitfalls_gpu_not_first = un programma che prende il primo dispositivo riceve { $first }, e non { $gpu }
pitfalls_choose_device = indicagli di usare la piattaforma { $platform }, dispositivo { $device }
