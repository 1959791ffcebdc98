name: faulty
_target_: faulty_models.Faulty
fault: raise  # raise, die or die-once
