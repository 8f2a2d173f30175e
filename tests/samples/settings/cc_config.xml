<cc_config>
  <!-- none -->
  <options><no_gpus/><ignore_nvidia_dev>1</ignore_nvidia_dev></options>
</cc_config>
