from lianzi.triton.models import TranslationModel

TritonPythonModel = TranslationModel
